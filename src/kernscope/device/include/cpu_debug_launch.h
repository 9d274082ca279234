// Programs include this for the vendor's CPU mode. Launches need nothing from it here.
#pragma once
