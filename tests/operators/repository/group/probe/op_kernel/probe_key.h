#pragma once

#include "ascendc/host_api/tiling/template_argument.h"

ASCENDC_TPL_ARGS_DECL(Probe, ASCENDC_TPL_BOOL_DECL(kRaces, 0, 1), ASCENDC_TPL_UINT_DECL(kScale, 2, ASCENDC_TPL_UI_LIST, 10, 30, ), );
ASCENDC_TPL_SEL(ASCENDC_TPL_ARGS_SEL(ASCENDC_TPL_BOOL_SEL(kRaces, 0, 1), ASCENDC_TPL_UINT_SEL(kScale, ASCENDC_TPL_UI_LIST, 10, 30)));
