// Labels stay large enough to read at any zoom. Where they would overlap, the more important one is shown.

export const NODE_FONT = 13;
export const MOST_WIDTH = 130;

const SMALLEST_ON_SCREEN = 12;
const SETTLE_MS = 60;

/** Gives a function to call when what matters most has changed. */
export function keepLabelsReadable(cy) {
  let timer;
  const later = () => {
    clearTimeout(timer);
    timer = setTimeout(() => arrange(cy), SETTLE_MS);
  };
  cy.on("zoom position", later);
  return () => arrange(cy);
}

function arrange(cy) {
  const scale = Math.max(1, Math.ceil((10 * SMALLEST_ON_SCREEN) / (NODE_FONT * cy.zoom())) / 10);
  const rank = (node) => 4000 * node.hasClass("chosen") + 2000 * node.hasClass("lit") - 1000 * node.hasClass("dim") + node.degree();
  const taken = [];
  cy.batch(() => {
    cy.elements().forEach((element) => void (element.data("scale") === scale || element.data("scale", scale)));
    for (const node of cy.nodes().sort((one, other) => rank(other) - rank(one))) {
      const box = boxOf(node, scale);
      const isCrowded = taken.some((other) => Math.abs(other.x - box.x) < other.reach + box.reach && Math.abs(other.y - box.y) < NODE_FONT * scale * 1.15);
      node.toggleClass("crowded", isCrowded);
      if (!isCrowded) taken.push(box);
    }
  });
}

/** Its middle, and half of its width. An estimate, since measuring would need the label drawn. */
function boxOf(node, scale) {
  const { x, y } = node.position();
  const away = node.data("size") / 2 + 6 + (NODE_FONT * scale) / 2;
  const width = Math.min(node.data("label").length * NODE_FONT * 0.56, MOST_WIDTH) + 4;
  return { x, y: node.hasClass("labelled-above") ? y - away : y + away, reach: (width * scale) / 2 };
}
