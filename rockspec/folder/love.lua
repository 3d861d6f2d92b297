return require((...):match "^(.*)[./]love$").love
