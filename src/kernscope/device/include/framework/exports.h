// Marks what the operators' base library exports. Here its sources are linked into the one program.
#pragma once

#define OPBASE_API
