// The stock types of the utility brain.
#pragma once
#include "wits/base.h"

wits_result witsi_install_considerations(wits_world* world);
wits_result witsi_install_target_sources(wits_world* world);
wits_result witsi_install_change_key(wits_world* world);
