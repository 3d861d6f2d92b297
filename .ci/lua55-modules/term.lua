-- What busted asks of lua-term. The answer selects its plain report.
return {
  isatty = function()
    return false
  end,
}
