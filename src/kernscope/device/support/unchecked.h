// What a run cannot vouch for, though it has found nothing wrong.
#pragma once

namespace kernscope {

// Adds `what`, a literal, to the report's `not_checked`.
void leave_unchecked(const char* what);

}  // namespace kernscope
