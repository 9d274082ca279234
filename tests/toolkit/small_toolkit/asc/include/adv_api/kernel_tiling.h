// A toolkit's build generates this header.
#pragma once

struct TCubeTiling {};
