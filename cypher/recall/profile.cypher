// name: latest_in_slots
// For each slot (an entity and a relation), the edges in view that began last.
UNWIND $rows AS slot
CALL (slot) {
  MATCH ()-[edge:RELATES]->() WHERE edge.key STARTS WITH slot AND <<edge_in_view>>
  RETURN edge ORDER BY edge.valid_from DESC LIMIT $limit
}
RETURN edge.fact, edge.index;
