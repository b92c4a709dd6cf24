#pragma once

#include <escpipe/codec.hpp>
