# Builds the benchmark's native modules. bench/run calls it from the checkout's root.
OUT := .build/bench
SHARED := -Wall -Wextra -shared -fPIC -DNDEBUG
BULLET = $(patsubst -I%,-isystem %,$(shell pkg-config --cflags bullet)) -lBulletCollision -lLinearMath

# Each native peer is compiled in all these ways, and races in the fastest.
BUILDS := $(foreach cc,gcc clang,$(foreach o,O2 O3,$(cc)-$(o) $(cc)-$(o)-native))
PEERS := $(foreach peer,cglm bullet,$(BUILDS:%=$(OUT)/$(peer)/%.so))
compiler = $(word 1,$(subst -, ,$*))
flags = -$(word 2,$(subst -, ,$*)) $(if $(findstring native,$*),-march=native) \
	$(SHARED) $(shell pkg-config --cflags lua5.4)

.PHONY: lua5.4 luajit embree
lua5.4: $(OUT)/lua5.4/bench/support/native.so $(PEERS) $(OUT)/builds.txt
luajit: $(OUT)/luajit/bench/support/native.so
embree: $(OUT)/embree.so

# Never unloaded: a closing Lua state still calls the counting allocator.
$(OUT)/%/bench/support/native.so: bench/support/native.c
	mkdir -p $(@D)
	$(CC) -O2 $(SHARED) -Wl,-z,nodelete $(shell pkg-config --cflags $*) $< -o $@

$(OUT)/cglm/%.so: bench/peers/cglm.c bench/peers/lists.h
	mkdir -p $(@D)
	$(compiler) $(flags) $< -o $@

$(OUT)/bullet/%.so: bench/peers/bullet.cpp bench/peers/lists.h
	mkdir -p $(@D)
	$(subst gcc,g,$(compiler))++ $(flags) $< $(BULLET) -o $@

# Never unloaded: the thread library under Embree does not survive that.
$(OUT)/embree.so: bench/peers/embree.c bench/peers/embree_sight.h
	mkdir -p $(@D)
	$(CC) -O3 -march=native $(SHARED) -Wl,-z,nodelete $(shell pkg-config --cflags lua5.4) $< \
		-lembree3 -o $@

$(OUT)/builds.txt: bench/Makefile
	mkdir -p $(@D)
	printf '%s\n' $(BUILDS) >$@
