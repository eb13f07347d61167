-- Work for a Lua interpreter: calls, tables, sorting, strings and garbage. Argument: rounds.
local function tree(depth)
  return depth == 0 and {} or {tree(depth - 1), tree(depth - 1)}
end

local function size(node)
  return node[1] and 1 + size(node[1]) + size(node[2]) or 1
end

local checksum, seed = 0, 1
for _ = 1, tonumber(arg[1] or 10) do
  checksum = checksum + size(tree(14))

  local numbers, words, seen = {}, {}, {}
  for i = 1, 10000 do
    seed = (seed * 1664525 + 1013904223) % 2^32 // 1
    numbers[i] = seed
    words[i] = string.format("w%d", seed % 997)
  end
  table.sort(numbers)
  for word in table.concat(words, " "):upper():gmatch("%w+") do
    seen[word] = (seen[word] or 0) + 1
  end

  local composite = {}
  for i = 2, 50000 do
    if not composite[i] then
      checksum = checksum + 1
      for j = i * i, 50000, i do composite[j] = true end
    end
  end
  checksum = checksum + numbers[100] + (seen.W1 or 0)
end
print(checksum)
