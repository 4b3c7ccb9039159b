-- Argo CD's health check for FlinkDeployment and FlinkSessionJob of flink.baton.dev. It needs none of Lua's libraries.
local status = obj.status or {}

local function health(state, condition)
  local message = condition.reason or ""
  if condition.message ~= nil and condition.message ~= "" then
    message = message .. ": " .. condition.message
  end
  return { status = state, message = message }
end

-- Until Baton has seen this spec, the conditions speak of an earlier one.
if status.observedGeneration ~= obj.metadata.generation or status.conditions == nil then
  return { status = "Progressing", message = "Waiting for Baton to see this spec" }
end

local ready = {}
for _, condition in ipairs(status.conditions) do
  if condition.type == "Stalled" and condition.status == "True" then
    return health("Degraded", condition)
  elseif condition.type == "Ready" then
    ready = condition
  end
end

if ready.status ~= "True" then
  return health("Progressing", ready)
elseif ready.reason == "Suspended" then
  return health("Suspended", ready)
end
return health("Healthy", ready)
