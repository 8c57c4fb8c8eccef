// A colour for each community, which it keeps while the clocks move.

const PALETTE = [
  "#12a594", "#f2762e", "#3e8ef7", "#e5499a", "#d9a40e", "#9a62e0", "#5fae3a", "#14a9cf", "#e5545a", "#a98467",
];

const given = new Map();

/** A new community takes the colour that those on show use least. */
export function assignColours(communities) {
  for (const id of communities.filter((one) => !given.has(one))) {
    const uses = PALETTE.map((colour) => communities.filter((one) => given.get(one) === colour).length);
    given.set(id, PALETTE[uses.indexOf(Math.min(...uses))]);
  }
}

export const colourOf = (community) => given.get(community);
export const forgetColours = () => given.clear();
