#pragma once

constexpr float kStep = 2;
