// The trail sense.
#pragma once
#include "wits/base.h"

wits_result witsi_install_trail(wits_world* world);
