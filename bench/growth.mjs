// Tables of one job at several sizes. BENCH_LARGEST leaves out the sizes above it.
export const SIZES = [200, 10_000, 100_000, 1_000_000].filter((size) => size <= (process.env.BENCH_LARGEST ?? size));

export const columns = ["Work", ...SIZES.map((size) => size.toLocaleString("en-US")), "Worst tenfold", "Peak memory"];

/** `timings` has an entry for each size, or stops where the input passes a limit. */
export function growthRow(work, timings) {
  const steps = timings.flatMap(({ seconds }, at) =>
    SIZES[at] === 10 * SIZES[at - 1] ? seconds / timings[at - 1].seconds : [],
  );
  const worst = Math.max(...steps);
  const { megabytes } = timings.at(-1);
  return [
    work,
    ...SIZES.map((_, at) => timings[at]?.seconds.toFixed(timings[at].seconds < 10 ? 2 : 1) ?? "refused"),
    steps.length === 0 ? "" : `${worst.toFixed(1)} x${worst > 12 ? " (missed)" : ""}`,
    megabytes === undefined ? "" : `${megabytes.toFixed(0)} MB`,
  ];
}
