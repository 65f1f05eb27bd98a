-- Refunds counters, laid out as in climb.lua. ARGV[1] packs, for each key, whether it is a list,
-- the expiry of the entry to forget (zero for all of them), and the credit to its budget.
local cursor = 1
for _, key in ipairs(KEYS) do
  local is_list, expiry, credit
  is_list, expiry, credit, cursor = struct.unpack('<Bdd', ARGV[1], cursor)
  local entry = struct.pack('<d', expiry)

  if is_list == 1 and expiry == 0 then
    redis.call('DEL', key)
  elseif is_list == 1 then
    redis.call('LREM', key, -1, entry)
  else
    local counter = redis.call('GET', key)
    if counter then
      local empty_at = math.max(0, struct.unpack('<d', counter) - credit)
      local log = expiry == 0 and '' or counter:sub(9)
      for first = #log - 7, 1, -8 do
        if log:sub(first, first + 7) == entry then
          log = log:sub(1, first - 1) .. log:sub(first + 8)
          break
        end
      end
      redis.call('SET', key, struct.pack('<d', empty_at) .. log, 'KEEPTTL')
    end
  end
end
