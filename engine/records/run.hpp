#pragma once

#include "engine/records/format.hpp"
