// A program written for mem0's hosted service.
const assert = require("node:assert/strict");
const { MemoryClient } = require("mem0ai");

const [host, apiKey, userId] = process.argv.slice(2);
const realFetch = fetch;
const strays = [];
globalThis.fetch = (url, options) => {
  if (String(url).startsWith(`${host}/`)) return realFetch(url, options);
  strays.push(String(url));
  return Promise.reject(new Error("Only the server under test may be called."));
};

async function main() {
  const client = new MemoryClient({ apiKey, host });
  const filters = { user_id: userId };
  const texts = async (options) => (await client.getAll({ filters, ...options })).results.map((row) => row.memory);
  const told = (content) => [{ role: "user", content }];

  const [home] = (await client.add(told("I live in Oslo"), { userId, metadata: { my_topic: "home" } })).results;
  const [tea] = (await client.add(told("Drinks green tea"), { userId, infer: false })).results;

  const [found, ...others] = (await client.search("Where do I live?", { filters: { userId }, topK: 1 })).results;
  assert.deepEqual([found.id, found.userId, found.metadata, others], [home.id, userId, { my_topic: "home" }, []]);
  assert.deepEqual(await texts(), ["I live in Oslo", "Drinks green tea"]);
  assert.deepEqual(await texts({ page: 2, pageSize: 1 }), ["Drinks green tea"]);

  await client.update(home.id, { text: "I live in Bergen" });
  assert.equal((await client.get(home.id)).memory, "I live in Bergen");
  const changes = (await client.history(home.id)).map((entry) => [entry.event, entry.newMemory]);
  assert.deepEqual(changes, [["ADD", "I live in Oslo"], ["UPDATE", "I live in Bergen"]]);
  await client.batchUpdate([{ memoryId: tea.id, text: "Drinks black tea" }]);
  assert.deepEqual((await client.users()).results.map((one) => one.name), [userId]);

  await client.delete(home.id);
  assert.deepEqual(await texts(), ["Drinks black tea"]);
  await assert.rejects(client.get(home.id), /not found/);

  for (const erase of [
    () => client.batchDelete([tea.id]),
    () => client.deleteAll({ userId }),
    () => client.deleteUsers({ userId }),
  ]) {
    await erase();
    assert.deepEqual(await texts(), []);
    assert.equal((await client.add(told("Keeps bees"), { userId, infer: false })).results.length, 1);
  }
  assert.deepEqual(strays, []);
  console.log("works");
}

main();
