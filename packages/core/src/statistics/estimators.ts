export type Interval = [low: number, high: number];

/** One task's trials. */
export interface Attempts {
  passed: number;
  trials: number;
}

/** The 97.5th percentile of the normal distribution. */
const Z = 1.959963984540054;

/** Sum of squares granted to tasks that were not sampled: that of four tasks, two always passed and two never. */
const UNSEEN_SPREAD = 1;

export function sumOf<Item>(items: Iterable<Item>, valueOf: (item: Item) => number): number {
  let sum = 0;
  for (const item of items) sum += valueOf(item);
  return sum;
}

function wilson(rate: number, size: number): Interval {
  const pull = Z ** 2 / size;
  const center = (rate + pull / 2) / (1 + pull);
  const margin = Math.sqrt(pull * rate * (1 - rate) + pull ** 2 / 4) / (1 + pull);
  return [rate === 0 ? 0 : center - margin, rate === 1 ? 1 : center + margin];
}

/**
 * A 95% interval for passed ÷ trials, with the task as the unit: Wilson's, at an effective sample size. That size is
 * the number of tasks when each always passes or always fails, and grows towards the number of trials as far as
 * the tasks prove alike.
 */
export function rateInterval(tasks: readonly Attempts[]): Interval {
  const trials = sumOf(tasks, (task) => task.trials);
  if (trials === 0) return [0, 1];
  const rate = sumOf(tasks, (task) => task.passed) / trials;
  // Kish's count, which is less than the number of tasks when they have unequal numbers of trials.
  const taskCount = trials ** 2 / sumOf(tasks, (task) => task.trials ** 2);
  const spread = (taskCount / trials) ** 2 * sumOf(tasks, (task) => (task.passed - rate * task.trials) ** 2);
  const widestSpread = taskCount * rate * (1 - rate);
  const gain = Math.max(1, (widestSpread + UNSEEN_SPREAD) / (spread + UNSEEN_SPREAD));
  return wilson(rate, Math.min(trials, taskCount * gain));
}

/**
 * A 95% interval for the mean of per-task differences between -1 and 1. It is Bonett and Price's for paired
 * proportions, which adds one task that got better and one that got worse, applied to fractions too.
 */
export function differenceInterval(differences: readonly number[]): Interval {
  const padded = [...differences, -1, 1];
  const mean = sumOf(padded, (difference) => difference) / padded.length;
  const margin = (Z * Math.sqrt(sumOf(padded, (difference) => (difference - mean) ** 2))) / padded.length;
  return [Math.max(-1, mean - margin), Math.min(1, mean + margin)];
}

/** The chance that `k` trials, drawn without replacement, all passed: pass^k. Needs `k` ≤ `trials`. */
export function passAllK({ passed, trials }: Attempts, k: number): number {
  let chance = 1;
  for (let drawn = 0; drawn < k && chance > 0; drawn++) chance *= (passed - drawn) / (trials - drawn);
  return chance;
}

/** The chance that at least one of them passed: pass@k. */
export function passAtK({ passed, trials }: Attempts, k: number): number {
  return 1 - passAllK({ passed: trials - passed, trials }, k);
}
