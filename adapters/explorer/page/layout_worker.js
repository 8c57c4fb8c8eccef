// Places the nodes with d3-force, off the page's thread.

importScripts("lib/d3.min.js");

const TICKS = 260;

/** Draws each node towards the middle of its community. */
function gathering(nodes) {
  const groups = d3.groups(nodes.filter((node) => node.community), (node) => node.community);
  return (alpha) => {
    for (const [, members] of groups) {
      const [x, y] = [d3.mean(members, (node) => node.x), d3.mean(members, (node) => node.y)];
      for (const node of members) {
        node.vx += (x - node.x) * 0.16 * alpha;
        node.vy += (y - node.y) * 0.16 * alpha;
      }
    }
  };
}

/** Each community starts in a sector of its own, so that none has to pass through another. */
function startInSectors(nodes, links) {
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
  const radius = 55 * Math.sqrt(nodes.length);
  for (const node of nodes) Object.assign(node, { x: 0, y: 0 });
  d3.sort(members, (node) => places.indexOf(node.community)).forEach((node, index) => {
    const angle = (2 * Math.PI * index) / members.length;
    Object.assign(node, { x: radius * Math.cos(angle), y: radius * Math.sin(angle) });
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

onmessage = ({ data: { nodes, links, aspect } }) => {
  (nodes.some((node) => node.home) ? startBesideNeighbours : startInSectors)(nodes, links);
  const isInner = ({ source, target }) => source.community === target.community;
  const pull = (usual) => (node) => (node.home ? 0.5 : usual);
  d3.forceSimulation(nodes)
    .force("links", d3.forceLink(links).id((node) => node.id).distance((link) => (isInner(link) ? 105 : 165)))
    .force("apart", d3.forceManyBody().strength(-420).distanceMax(700))
    .force("room", d3.forceCollide((node) => node.room))
    .force("gather", gathering(nodes))
    .force("x", d3.forceX((node) => node.home?.x ?? 0).strength(pull(0.05 / aspect)))
    .force("y", d3.forceY((node) => node.home?.y ?? 0).strength(pull(0.05 * aspect)))
    .stop()
    .tick(TICKS);
  postMessage(nodes.map(({ id, x, y }) => [id, { x, y }]));
};
