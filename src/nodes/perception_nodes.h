// The stock types of perception.
#pragma once
#include "wits/base.h"

wits_result witsi_install_perception_tasks(wits_world* world);
wits_result witsi_install_trail(wits_world* world);
