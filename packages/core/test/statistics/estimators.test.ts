import fc from "fast-check";
import { describe, expect, test } from "vitest";

import { differenceInterval, passAllK, passAtK, rateInterval } from "@alidade/core";

import scipy from "./scipy-values.json" with { type: "json" };

const near = (values, digits = 10) => values.map((value) => expect.closeTo(value, digits));
const times = (count, make) => Array.from({ length: count }, (_, index) => make(index));
const mean = (values) => values.reduce((sum, value) => sum + value, 0) / values.length;

describe("against SciPy", () => {
  test.each(scipy.wilson)("$passed of $trials tasks gives Wilson's interval, however often repeated", (values) => {
    for (const repeats of [1, 7]) {
      const tasks = times(values.trials, (index) => ({ passed: index < values.passed ? repeats : 0, trials: repeats }));
      expect(rateInterval(tasks)).toEqual(near(values.interval));
    }
  });

  test.each(scipy.draws)("pass@$k and pass^$k of $passed in $trials are hypergeometric", ({ k, any, all, ...task }) => {
    expect([passAtK(task, k), passAllK(task, k)]).toEqual(near([any, all]));
  });

  test.each(scipy.paired)("the paired interval of $counts", ({ counts, interval, student }) => {
    const differences = counts.flatMap((count, index) => times(count, () => index / 2 - 1));
    expect(differenceInterval(differences)).toEqual(near(interval));
    if (differences.length >= 1000) expect(differenceInterval(differences)).toEqual(near(student, 3));
  });

  test("with many tasks, the interval is Student's over the tasks' rates", () => {
    const { counts, repeats, student } = scipy.clustered;
    const tasks = counts.flatMap((count, passed) => times(count, () => ({ passed, trials: repeats })));
    expect(rateInterval(tasks)).toEqual(near(student, 2.7));
  });
});

test("an interval holds its estimate, has width, and stays in range", () => {
  const task = fc.tuple(fc.nat(12), fc.nat(12)).map(([a, b]) => ({ passed: Math.min(a, b + 1), trials: b + 1 }));
  const property = fc.property(fc.array(task, { minLength: 1 }), (tasks) => {
    const rate = mean(tasks.map(({ passed }) => passed)) / mean(tasks.map(({ trials }) => trials));
    const differences = tasks.map(({ passed, trials }) => (2 * passed) / trials - 1);
    for (const [least, [low, high], estimate] of [
      [0, rateInterval(tasks), rate],
      [-1, differenceInterval(differences), mean(differences)],
    ]) {
      expect([least, low, estimate, high, 1].toSorted((a, b) => a - b)).toEqual([least, low, estimate, high, 1]);
      expect(high).toBeGreaterThan(low);
    }
  });
  fc.assert(property, { seed: 6, numRuns: 300 });
  expect([rateInterval([]), differenceInterval([])]).toEqual([[0, 1], near([-1, 1])]);
});

describe("by simulation", () => {
  const ROUNDS = 2000;
  const seeded = (state) => () => (state = (state * 48271) % 2147483647) / 2147483647;
  function attempt(random, chance, trials) {
    let passed = 0;
    for (let left = trials; left > 0; left--) if (random() < chance) passed++;
    return { passed, trials };
  }

  /** Each is a mean, and a way to draw one task's chance of passing. */
  const populations = {
    alike: [0.6, () => 0.6],
    uniform: [0.5, (random) => random()],
    "all or nothing": [0.3, (random) => Number(random() < 0.3)],
    "mostly easy, a few impossible": [0.855, (random) => (random() < 0.9 ? 0.95 : 0)],
    "nearly always failed": [0.05, (random) => random() ** 19],
  };
  const designs = [3, 10, 40, 200].flatMap((tasks) => [1, 5, "1 to 9"].map((repeats) => [tasks, repeats]));
  const repeatsOf = (repeats, index) => (repeats === "1 to 9" ? 1 + ((index * 4) % 9) : repeats);

  test.each(Object.keys(populations))("the interval covers the true rate when tasks are %s", (name) => {
    const [truth, draw] = populations[name];
    const random = seeded(2027);
    const coverage = designs.map(([tasks, repeats]) =>
      mean(
        times(ROUNDS, () => {
          const [low, high] = rateInterval(
            times(tasks, (index) => attempt(random, draw(random), repeatsOf(repeats, index))),
          );
          return Number(low <= truth && truth <= high);
        }),
      ),
    );
    // Few tasks allow few outcomes, so no interval that averages 95% holds it at every rate.
    expect(Math.min(...coverage)).toBeGreaterThan(0.85);
    expect(Math.min(...coverage.slice(3))).toBeGreaterThan(0.9);
    expect(mean(coverage)).toBeGreaterThan(0.94);
  });

  const alarmRate = (random, draw, [tasks, repeats], gain = 0) =>
    mean(
      times(ROUNDS, () => {
        const differences = times(tasks, (index) => {
          const [chance, trials] = [draw(random), repeatsOf(repeats, index)];
          return (attempt(random, chance + gain, trials).passed - attempt(random, chance, trials).passed) / trials;
        });
        const [low, high] = differenceInterval(differences);
        return Number(low > 0 || high < 0);
      }),
    );

  test.each(Object.keys(populations))("two runs of one agent are rarely told apart when tasks are %s", (name) => {
    const random = seeded(2028);
    const alarms = designs.map((design) => alarmRate(random, populations[name][1], design));
    expect(Math.max(...alarms)).toBeLessThan(0.065);
    expect(mean(alarms)).toBeLessThan(0.05);
  });

  test("a real gain is found, and repeats help to find it", () => {
    const power = (repeats) => alarmRate(seeded(2029), (random) => random() * 0.8, [100, repeats], 0.1);
    expect(power(5)).toBeGreaterThan(0.85);
    expect(power(5)).toBeGreaterThan(power(1) * 2);
  });
});
