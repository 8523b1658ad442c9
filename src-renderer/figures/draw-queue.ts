// Figures are drawn a few to a frame, so that a page full of them never holds up the pointer.
const FRAME_BUDGET_MS = 20;

const waiting = new Set<() => void>();

function drawSome(): void {
  const deadline = performance.now() + FRAME_BUDGET_MS;
  try {
    for (const draw of waiting) {
      waiting.delete(draw);
      draw();
      if (performance.now() > deadline) break;
    }
  } finally {
    if (waiting.size > 0) requestAnimationFrame(drawSome);
  }
}

export function drawSoon(draw: () => void): void {
  if (waiting.size === 0) setTimeout(drawSome);
  waiting.add(draw);
}
