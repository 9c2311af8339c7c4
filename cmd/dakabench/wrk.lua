-- Sends requests with the cookies of a file whose lines are equally long. A tab may add a form to a cookie.
-- Arguments: the file, the method, the number of threads, and "random" or "once".
local started = 0

function setup(thread)
  thread:set("index", started)
  started = started + 1
end

function init(args)
  local cookies = assert(io.open(args[1])):read("*a")
  local width = cookies:find("\n")
  local count, threads, once = #cookies / width, tonumber(args[3]), args[4] == "once"
  local head = wrk.format(args[2]):sub(1, -3) .. "Cookie: "
  local line = index - threads
  math.randomseed(index + 1)

  request = function()
    line = once and (line + threads) % count or math.random(count) - 1
    local text = cookies:sub(line * width + 1, (line + 1) * width - 1)
    if not once then
      return head .. text .. "\r\n\r\n"
    end
    local cookie, form = text:match("^(%S+)%s*(%S*)")
    return head .. cookie .. "\r\nContent-Type: application/x-www-form-urlencoded\r\nContent-Length: " .. #form .. "\r\n\r\n" .. form
  end
end
