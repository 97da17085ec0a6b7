# Installing, and the two kinds of release. The Makefile includes this.

PREFIX ?= /usr/local
VERSION := $(shell sed -n 's/.*MESICC_VERSION "\(.*\)"/\1/p' driver/query.h)

# Nothing that is installed knows where, so the tree may be moved. Not every shell expands a tilde
# in `make PREFIX=~/dir`.
TOP = $(DESTDIR)$(patsubst ~/%,$(HOME)/%,$(PREFIX))
QUOTED_TOP = '$(subst ','\'',$(TOP))'

CMAKE_FILES = $(patsubst packaging/%,$(BUILD)/lib/cmake/mesicc/%,$(wildcard packaging/*.cmake))
TARBALL = $(BUILD)/mesicc-$(VERSION).tar.gz

.PHONY: install uninstall dist deb

all: $(CMAKE_FILES)

$(BUILD)/lib/cmake/mesicc/%: packaging/% driver/query.h
	@mkdir -p $(@D)
	sed 's/@VERSION@/$(VERSION)/' $< >$@

install: all
	install -D -m 755 -t $(QUOTED_TOP)/bin $(BUILD)/mesicc
	install -D -m 644 -t $(QUOTED_TOP)/lib/mesicc $(RUNTIME_FILES)
	install -D -m 644 -t $(QUOTED_TOP)/lib/cmake/mesicc $(CMAKE_FILES)
	install -D -m 644 -t $(QUOTED_TOP)/include rt/mc.h
	install -D -m 644 -t $(QUOTED_TOP)/share/man/man1 docs/mesicc.1
	install -D -m 644 -t $(QUOTED_TOP)/share/doc/mesicc README.md LICENSE
	for file in $$(find docs samples -type f ! -name '*.1' ! -name '*.pyc'); do \
	    install -D -m 644 $$file $(QUOTED_TOP)/share/doc/mesicc/$$file || exit; done

uninstall:
	rm -f $(QUOTED_TOP)/bin/mesicc $(QUOTED_TOP)/include/mc.h $(QUOTED_TOP)/share/man/man1/mesicc.1
	rm -rf $(QUOTED_TOP)/lib/mesicc $(QUOTED_TOP)/lib/cmake/mesicc $(QUOTED_TOP)/share/doc/mesicc

# The files that git tracks, or in an unpacked release all but what was built. The same files give
# the same bytes.
LIST_SOURCES = $(if $(wildcard .git),git ls-files, \
    find . -path ./build -prune -o -name __pycache__ -prune -o -type f -printf '%P\n')
RELEASE_TIME = $(if $(wildcard .git),git log -1 --format=%ct,stat -c %Y Makefile)

dist:
	@mkdir -p $(BUILD)
	$(LIST_SOURCES) >$(TARBALL).list
	LC_ALL=C sort $(TARBALL).list | tar -czf $(TARBALL).part --mtime=@$$($(RELEASE_TIME)) \
	    --owner=0 --group=0 --numeric-owner --mode=go=rX --transform='s,^,mesicc-$(VERSION)/,S' \
	    -T - || { rm -f $(TARBALL).*; exit 1; }
	@rm $(TARBALL).list
	mv $(TARBALL).part $(TARBALL)

deb: all
	rm -rf $(BUILD)/deb
	$(MAKE) --no-print-directory install DESTDIR=$(BUILD)/deb PREFIX=/usr
	packaging/make-deb $(BUILD)/deb $(VERSION) $(BUILD)
	rm -rf $(BUILD)/deb
