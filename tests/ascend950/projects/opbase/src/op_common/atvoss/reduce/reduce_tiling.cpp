#error "only the families that the operator includes are compiled"
