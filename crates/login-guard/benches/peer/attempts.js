// The benchmark's workload on rate-limiter-flexible, with the usual three limiters. Prints attempts a second.
// Usage: node attempts.js ATTEMPTS IN_FLIGHT [REDIS_URL]
import Redis from "ioredis";
import { RateLimiterMemory, RateLimiterRedis } from "rate-limiter-flexible";

const [attempts, inFlight] = process.argv.slice(2, 4).map(Number);
const storeClient = process.argv[4] && new Redis(process.argv[4]);
const Limiter = storeClient ? RateLimiterRedis : RateLimiterMemory;
const limiter = (keyPrefix, points) => new Limiter({ storeClient, keyPrefix, points, duration: 900 });
const [source, pair, account] = [limiter("ip", 20), limiter("pair", 5), limiter("acct", 50)];

const address = (n) => [n >>> 24, (n >>> 16) & 255, (n >>> 8) & 255, n & 255].join(".");
const clients = Array.from({ length: attempts }, (_, n) => [address(Math.imul(n, 2654435761)), `user${n}`]);

let next = 0;
async function work() {
  while (next < attempts) {
    const [ip, name] = clients[next++];
    await source.consume(ip);
    await pair.consume(`${ip}_${name}`);
    await account.consume(name);
  }
}

const start = performance.now();
await Promise.all(Array.from({ length: inFlight }, work));
console.log((attempts * 1000) / (performance.now() - start));
process.exit();
