-- Climbs a ladder atomically. KEYS are its counters. ARGV[1] packs the time, the admission and the rungs;
-- then each rung has two arguments: what a first admission stores, and for how long. A flood is nearly
-- all first attempts, and with those two at hand they need no arithmetic here.
--
-- A counter is a string of doubles: the moment its budget is empty, then when each entry expires.
-- The logs that many clients share are lists instead, so that a climb never reads a long one.
local call, pack, read, keys, arguments = redis.call, struct.pack, struct.unpack, KEYS, ARGV
local STOP, SKIP_NEXT, RUNG, RUNG_BYTES, WRITTEN = 0, 2, '<BBdddd', 34, true

local ladder = arguments[1]
local now, admitted, rungs = read('<dB', ladder)
local counters = call('MGET', unpack(keys))
local stopped, wait, skipped, debt = 0, 0, 0, 0
local reached, skip = #keys, false

for index = 1, #keys do
  local key, counter, rung = keys[index], counters[index], rungs + RUNG_BYTES * (index - 1)
  debt = 0
  if skip then
    counters[index], skip, skipped = WRITTEN, false, 1
  elseif ladder:byte(rung) == 1 then
    counters[index] = WRITTEN
    local length = call('RPUSH', key, arguments[2 * index])
    call('PEXPIRE', key, arguments[2 * index + 1])
    if length > 1 then
      local _, when_over, limit = read('<BBd', ladder, rung)
      if length > limit and read('<d', call('LINDEX', key, -limit - 1)) > now then
        admitted, skip = 0, when_over == SKIP_NEXT
      end
      if length > 2 * limit then call('LTRIM', key, -2 * limit, -1) end
    end
  elseif counter then
    local _, when_over, limit, _, cost, allowance = read(RUNG, ladder, rung)
    local first = 9
    while first <= #counter and read('<d', counter, first) <= now do first = first + 8 end
    local log = counter:sub(first)
    debt = math.max(0, read('<d', counter) - now)
    counters[index] = { debt = debt, log = log }

    local is_full = limit > 0 and #log >= 8 * limit
    if is_full or (cost > 0 and debt > allowance) then
      admitted, skip = 0, when_over == SKIP_NEXT
      if when_over == STOP then
        if is_full then wait = math.max(0, read('<d', log, #log - 8 * limit + 1) - now) end
        stopped, reached = index, index - 1
        break
      end
    end
  end
end

-- Only now is it known whether the budgets are charged.
for index = 1, reached do
  local counter = counters[index]
  if not counter and admitted == 1 then
    call('PSETEX', keys[index], arguments[2 * index + 1], arguments[2 * index])
  elseif counter ~= WRITTEN then
    local _, _, limit, span, cost = read(RUNG, ladder, rungs + RUNG_BYTES * (index - 1))
    local owed, log = (counter and counter.debt or 0) + cost * admitted, counter and counter.log or ''
    if limit > 0 then log = log:sub(8 - 16 * limit) .. pack('<d', now + span) end
    local lifetime = math.max(owed, #log > 0 and read('<d', log, #log - 7) - now or 0)
    if lifetime > 0 then call('PSETEX', keys[index], lifetime, pack('<d', now + owed) .. log) end
  end
end

return pack('<BBBdd', admitted, stopped, skipped, wait, debt)
