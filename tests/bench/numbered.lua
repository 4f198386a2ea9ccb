-- Makes wrk append a number to its URL. The arguments are the first number, and how many there are (0 for no end).
local first, count
local sent = 0

function init(arguments)
  first, count = tonumber(arguments[1]), tonumber(arguments[2])
end

function request()
  sent = sent + 1
  return wrk.format(nil, wrk.path .. (first + (count > 0 and sent % count or sent)))
end
