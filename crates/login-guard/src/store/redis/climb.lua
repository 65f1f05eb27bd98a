-- Climbs a ladder atomically. KEYS are its counters; ARGV[1] packs the time, the admission and the rungs.
--
-- A counter is a string of doubles: the moment its budget is empty, then when each entry expires.
-- The logs that many clients share are lists instead, so that a climb never reads a long one.
local call, pack, unpack, sub = redis.call, struct.pack, struct.unpack, string.sub
local STOP, SKIP_NEXT = 0, 2

local ladder = ARGV[1]
local now, admitted, cursor = unpack('<dB', ladder)
local stopped, wait, skipped, debt = 0, 0, 0, 0
local skip = false

-- Climbs from one rung up. Each counter is written on the way back, when the verdict is known.
local function climb(index)
  local key = KEYS[index]
  if not key then return end
  local is_list, when_over, limit, span, cost, allowance
  is_list, when_over, limit, span, cost, allowance, cursor = unpack('<BBdddd', ladder, cursor)
  if skip then
    skip, skipped = false, 1
    return climb(index + 1)
  end

  if is_list == 1 then
    local length = call('RPUSH', key, pack('<d', now + span))
    call('PEXPIRE', key, ARGV[2])
    if length > limit then
      if unpack('<d', call('LINDEX', key, -limit - 1)) > now then
        admitted, skip = 0, when_over == SKIP_NEXT
      end
      if length > 2 * limit then call('LTRIM', key, -2 * limit, -1) end
    end
    debt = 0
    return climb(index + 1)
  end

  local counter, empty_at, log = call('GET', key), now, ''
  if counter then
    empty_at = math.max(now, (unpack('<d', counter)))
    local first = 9
    while first <= #counter and unpack('<d', counter, first) <= now do first = first + 8 end
    log = sub(counter, first)
  end
  debt = empty_at - now

  local is_full = limit > 0 and #log >= 8 * limit
  if is_full or (cost > 0 and debt > allowance) then
    admitted, skip = 0, when_over == SKIP_NEXT
    if when_over == STOP then
      stopped = index
      if is_full then wait = math.max(0, unpack('<d', log, #log - 8 * limit + 1) - now) end
      return
    end
  end

  climb(index + 1)

  local expires_at = now
  if limit > 0 then
    if #log >= 16 * limit then log = sub(log, 8 - 16 * limit) end
    expires_at = now + span
    log = log .. pack('<d', expires_at)
  elseif admitted == 0 then
    return
  elseif #log > 0 then
    expires_at = unpack('<d', log, #log - 7)
  end
  empty_at = empty_at + cost * admitted
  call('SET', key, pack('<d', empty_at) .. log, 'PX', math.max(empty_at, expires_at) - now)
end

climb(1)
return pack('<BBBdd', admitted, stopped, skipped, wait, debt)
