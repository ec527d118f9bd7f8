#include "oracle/generator.hpp"

namespace creel::oracle {
namespace {

constexpr std::size_t most_workers = 6;

Options random_options(stress::Dice& dice) {
  Options o{.name = "oracle"};
  o.max_size = dice.between(1, most_workers);
  o.core_size = dice.between(0, o.max_size);
  const Queue bounded = Queue::bounded(dice.between(1, 5));
  o.queue = dice.pick({Queue::handoff(), bounded, bounded, bounded, Queue::unbounded(), Queue::priority(3),
#ifdef CREEL_WITH_MOODYCAMEL
                       Queue::sharded()
#endif
  });
  o.keep_alive = dice.one_in(3) ? New::brief : Duration::max();
  o.core_timeout = dice.one_in(3);
  // Workers that retire while others are being started make the largest pool size a matter of chance.
  o.prestart = dice.one_in(4) && !(o.core_timeout && o.keep_alive == New::brief);
  // An allowed difference: with discard_oldest on a handoff the JDK overflows its stack.
  o.on_saturation = dice.pick({Saturation::abort, Saturation::caller_runs, Saturation::discard,
                               o.queue.capacity() > 0 ? Saturation::discard_oldest : Saturation::abort});
  return o;
}

}  // namespace

Generator::Generator(std::uint64_t seed)
    : dice_(stress::Dice(seed).next()),
      options_(random_options(dice_)),
      steps_left_(dice_.between(5, 80)),
      submit_percent_(dice_.between(40, 75)) {}

std::optional<Step> Generator::next(const Stats& stats, const std::vector<Fate>& fates) {
  while (steps_left_ > 0) {
    --steps_left_;
    if (std::optional<Step> step = draw(stats, fates)) return step;
  }
  if (stats.state == State::running) return dice_.one_in(2) ? Step(Shutdown{}) : Step(ShutdownNow{});
  return release(fates);
}

std::optional<Step> Generator::draw(const Stats& stats, const std::vector<Fate>& fates) {
  if (dice_.one_in(steps_left_ < 10 ? 8 : 200))
    return dice_.one_in(2) ? Step(Shutdown{}) : Step(ShutdownNow{});
  if (dice_.one_in(10)) {
    const std::size_t max_size = dice_.between(1, most_workers);
    return Resize{dice_.between(0, max_size), max_size};
  }
  if (dice_.between(1, 100) > submit_percent_) return release(fates);
  if (rules_differ(stats)) return std::nullopt;
  return Submit{dice_.between(0, options_.queue.levels() - 1)};
}

std::optional<Step> Generator::release(const std::vector<Fate>& fates) {
  std::vector<std::size_t> running;
  for (std::size_t task = 0; task < fates.size(); ++task) {
    if (fates[task] == Fate::running) running.push_back(task);
  }
  if (running.empty()) return std::nullopt;
  return Release{running[dice_.between(0, running.size() - 1)], dice_.one_in(8)};
}

// An allowed difference: the tasks of workers above a lowered max take up creel's capacity, but not the
// JDK's.
bool Generator::rules_differ(const Stats& stats) const {
  const std::size_t capacity = options_.queue.capacity();
  return stats.state == State::running && stats.active > stats.max_size && stats.queued < capacity &&
         stats.queued + (stats.active - stats.max_size) >= capacity;
}

}  // namespace creel::oracle
