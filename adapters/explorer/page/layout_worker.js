// Places the nodes with d3-force, off the page's thread.

importScripts("lib/d3.min.js");

const TICKS = 260;
const CLEARANCE = 50;
const SMALL = 70; // Edges. A graph of up to this many gets the finer work, which on a larger one is slow and lost.
const ATTEMPTS = 5;

/** Draws each node towards the middle of its community. */
function gathering(nodes) {
  const groups = d3.groups(nodes.filter((node) => node.community), (node) => node.community);
  return (alpha) => {
    for (const [, members] of groups) {
      const [x, y] = [d3.mean(members, (node) => node.x), d3.mean(members, (node) => node.y)];
      for (const node of members) {
        node.vx += (x - node.x) * 0.09 * alpha;
        node.vy += (y - node.y) * 0.09 * alpha;
      }
    }
  };
}

/** Pushes a node and an edge apart if the edge would run through the node or its label. */
function clearing(nodes, links) {
  return (alpha) => {
    if (alpha > 0.5) return; // Until then, nodes must be free to cross.
    for (const { source: a, target: b } of links) {
      const [dx, dy] = [b.x - a.x, b.y - a.y];
      const length = Math.hypot(dx, dy) || 1;
      for (const node of nodes) {
        const along = ((node.x - a.x) * dx + (node.y - a.y) * dy) / length;
        const aside = ((node.y - a.y) * dx - (node.x - a.x) * dy) / length;
        if (node === a || node === b || along < 0 || along > length || Math.abs(aside) > CLEARANCE) continue;
        const push = (Math.sign(aside || 1) * (CLEARANCE - Math.abs(aside)) * 0.2) / length;
        for (const [moved, share] of [[node, 1], [a, along / length - 1], [b, -along / length]]) {
          moved.vx -= dy * push * share;
          moved.vy += dx * push * share;
        }
      }
    }
  };
}

/** Each community starts in a sector of its own, so that none has to pass through another. */
function startInSectors(nodes, links, random) {
  const members = nodes.filter((node) => node.community);
  const communityOf = new Map(members.map((node) => [node.id, node.community]));
  const order = new Set();
  const visit = (community) => {
    if (!community || order.has(community)) return;
    order.add(community);
    for (const { source, target } of links) {
      if (communityOf.get(source) === community) visit(communityOf.get(target));
      if (communityOf.get(target) === community) visit(communityOf.get(source));
    }
  };
  members.forEach((node) => visit(node.community));
  const places = [...order];
  const radius = 40 * Math.sqrt(nodes.length);
  for (const node of nodes) Object.assign(node, { x: 0, y: 0 });
  // A community with few ties to the owner grows outwards, and needs little of the circle.
  const spokes = new Set(links.flatMap(({ source, target }) => (communityOf.has(source) && communityOf.has(target) ? [] : [source, target])));
  const sorted = d3.sort(members, (node) => places.indexOf(node.community));
  const shares = d3.cumsum(sorted, (node) => (spokes.has(node.id) ? 1 : 0.12));
  sorted.forEach((node, index) => {
    const [angle, out] = [(2 * Math.PI * shares[index]) / shares.at(-1), radius * (spokes.has(node.id) ? 1 : 1.3 + random())];
    Object.assign(node, { x: out * Math.cos(angle), y: out * Math.sin(angle) });
  });
}

function startBesideNeighbours(nodes, links) {
  const placed = new Map(nodes.filter((node) => node.home).map((node) => [node.id, node.home]));
  nodes.forEach((node, index) => {
    const ends = links.flatMap(({ source, target }) => (source === node.id ? [target] : target === node.id ? [source] : []));
    const near = ends.map((id) => placed.get(id)).find(Boolean) ?? { x: 0, y: 0 };
    Object.assign(node, node.home ?? { x: near.x + 60 * Math.cos(index * 2.4), y: near.y + 60 * Math.sin(index * 2.4) });
    if (node.pinned) Object.assign(node, { fx: node.x, fy: node.y });
    placed.set(node.id, { x: node.x, y: node.y });
  });
}

/** Turns the whole picture to the angle at which it can be shown largest. */
function turnToFit(nodes, aspect) {
  const turned = (angle) => nodes.map(({ x, y }) => ({
    x: x * Math.cos(angle) - y * Math.sin(angle),
    y: x * Math.sin(angle) + y * Math.cos(angle),
  }));
  const span = (places, axis) => d3.max(places, (place) => place[axis]) - d3.min(places, (place) => place[axis]);
  const options = d3.range(0, Math.PI, Math.PI / 24).map(turned);
  const best = d3.least(options, (places) => Math.max(span(places, "x") / aspect, span(places, "y")));
  nodes.forEach((node, index) => Object.assign(node, best[index]));
}

function crossings(links) {
  const side = (a, b, c) => Math.sign((b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x));
  const parts = ({ source: a, target: b }, other) => side(a, b, other.source) * side(a, b, other.target) < 0;
  return d3.cross(links, links).filter(([one, other]) => parts(one, other) && parts(other, one)).length;
}

function layOut({ nodes, links, aspect }, isFresh, random) {
  (isFresh ? startInSectors : startBesideNeighbours)(nodes, links, random);
  const isInner = ({ source, target }) => source.community === target.community;
  const pull = (usual) => (node) => (node.home ? 0.5 : usual);
  d3.forceSimulation(nodes)
    .force("links", d3.forceLink(links).id((node) => node.id).distance((link) => (isInner(link) ? 120 : 175)))
    .force("apart", d3.forceManyBody().strength(-420).distanceMax(700))
    .force("room", d3.forceCollide((node) => node.room))
    .force("clear", links.length <= SMALL ? clearing(nodes, links) : null)
    .force("gather", gathering(nodes))
    .force("x", d3.forceX((node) => node.home?.x ?? 0).strength(pull(0.055 / aspect)))
    .force("y", d3.forceY((node) => node.home?.y ?? 0).strength(pull(0.055 * aspect)))
    .stop()
    .tick(TICKS);
  if (isFresh) turnToFit(nodes, aspect);
  return { nodes, crossings: crossings(links) };
}

onmessage = ({ data }) => {
  const isFresh = !data.nodes.some((node) => node.home);
  const random = d3.randomLcg(0.5); // Seeded, so that the same graph gives the same picture.
  const tried = [];
  do tried.push(layOut(structuredClone(data), isFresh, random));
  while (isFresh && data.links.length <= SMALL && tried.length < ATTEMPTS && tried.at(-1).crossings > 0);
  postMessage(d3.least(tried, (one) => one.crossings).nodes.map(({ id, x, y }) => [id, { x, y }]));
};
