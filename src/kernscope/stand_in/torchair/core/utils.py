"""The logger, whose level tests set."""

import logging

logger = logging.getLogger("torchair")
