#include "opdev/op_executor.h"

aclnnStatus aclnnByHandGetWorkspaceSize(const aclTensor* x, uint64_t* workspaceSize, aclOpExecutor** executor) {
  return 0;
}
