-- A game that polls its keys at 30 Hz. Z and X each kick a ball into a goal, and Escape prints the score.
local goals, was_down = { z = 0, x = 0 }, {}

function love.load()
  love.window.setTitle("Penalties")
end

function love.focus(focused)
  if focused then
    print("ready")
    io.stdout:flush()
  end
end

function love.update()
  for key in pairs(goals) do
    local down = love.keyboard.isScancodeDown(key)
    if down and not was_down[key] then goals[key] = goals[key] + 1 end
    was_down[key] = down
  end
  love.timer.sleep(1 / 30)
end

function love.keypressed(key)
  if key == "escape" then
    print(("left %d right %d"):format(goals.z, goals.x))
    love.event.quit()
  end
end
