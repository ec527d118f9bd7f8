#pragma once

// All of creel that needs no further library.

#include <creel/coroutine.hpp>
#include <creel/drain.hpp>
#include <creel/duration_text.hpp>
#include <creel/executor.hpp>
#include <creel/invoke.hpp>
#include <creel/parallel_for.hpp>
#include <creel/promise.hpp>
#include <creel/scheduler.hpp>
#include <creel/serial_executor.hpp>
#include <creel/then.hpp>
#include <creel/timings.hpp>
#include <creel/topology.hpp>
#include <creel/trace_recorder.hpp>
#include <creel/when.hpp>
