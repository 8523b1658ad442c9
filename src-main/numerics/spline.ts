/** The index i with nodes[i] <= x < nodes[i + 1], held to the first and last intervals. Nodes rise. */
export function intervalOf(nodes: ArrayLike<number>, x: number): number {
  let low = 0;
  let high = nodes.length - 1;
  while (high - low > 1) {
    const middle = (low + high) >> 1;
    if (nodes[middle] <= x) low = middle;
    else high = middle;
  }
  return low;
}

/** Second derivatives at the nodes of the not-a-knot cubic spline, which is exact for cubics. Needs 4 nodes. */
export function splineCurvatures(x: ArrayLike<number>, y: ArrayLike<number>): Float64Array {
  const last = x.length - 1;
  const curvature = new Float64Array(last + 1);
  const upper = new Float64Array(last + 1);
  const [startRatio, endRatio] = [
    (x[1] - x[0]) / (x[2] - x[1]),
    (x[last] - x[last - 1]) / (x[last - 1] - x[last - 2]),
  ];
  for (let i = 1; i < last; i++) {
    const before = x[i] - x[i - 1];
    const after = x[i + 1] - x[i];
    let [below, diagonal, above] = [before, 2 * (before + after), after];
    // The end curvatures are linear extrapolations of their neighbours, so they fold into these two rows.
    if (i === 1)
      [below, diagonal, above] = [0, diagonal + before * (1 + startRatio), above - before * startRatio];
    if (i === last - 1)
      [below, diagonal, above] = [below - after * endRatio, diagonal + after * (1 + endRatio), 0];
    const pivot = diagonal - below * upper[i - 1];
    const bend = 6 * ((y[i + 1] - y[i]) / after - (y[i] - y[i - 1]) / before);
    upper[i] = above / pivot;
    curvature[i] = (bend - below * curvature[i - 1]) / pivot;
  }
  for (let i = last - 2; i >= 1; i--) curvature[i] -= upper[i] * curvature[i + 1];
  curvature[0] = curvature[1] + startRatio * (curvature[1] - curvature[2]);
  curvature[last] = curvature[last - 1] + endRatio * (curvature[last - 1] - curvature[last - 2]);
  return curvature;
}

/** The not-a-knot cubic spline through the points. Outside them it continues the end cubics. */
export function cubicSpline(x: ArrayLike<number>, y: ArrayLike<number>): (at: number) => number {
  const curvature = splineCurvatures(x, y);
  return (at) => {
    const i = intervalOf(x, at);
    const width = x[i + 1] - x[i];
    const b = (at - x[i]) / width;
    const a = 1 - b;
    const bend = (a * a * a - a) * curvature[i] + (b * b * b - b) * curvature[i + 1];
    return a * y[i] + b * y[i + 1] + (bend * width * width) / 6;
  };
}
