return require((...):match "^(.*)[./]debug$").debug
