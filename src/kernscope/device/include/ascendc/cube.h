// The cube unit, the copies that feed it, and the Matmul object.
#pragma once
