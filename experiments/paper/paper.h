// Every row that the paper needs: its tasks, methods, protocols and figures.
#pragma once

#include "algos/methods.h"
#include "envs/tasks.h"
#include "experiments/paper/figures.h"
#include "experiments/paper/protocols.h"
