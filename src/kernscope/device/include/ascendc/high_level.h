// The high-level functions.
#pragma once
