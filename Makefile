BUILD ?= build
CFLAGS ?= -O2 -g
WARNINGS = -Wall -Wextra
COMPILE = $(CC) -std=gnu11 -D_GNU_SOURCE $(WARNINGS) $(CFLAGS) -I. -I$(BUILD) -MMD -MP

FOLDERS = support lexer parser ir analysis kernel codegen driver
SOURCES = $(foreach folder,$(FOLDERS),$(wildcard $(folder)/*.c $(folder)/*/*.c))
OBJECTS = $(SOURCES:%.c=$(BUILD)/%.o)

objects: $(OBJECTS)

$(BUILD)/%.o: %.c
	@mkdir -p $(@D)
	$(COMPILE) -c $< -o $@

-include $(OBJECTS:.o=.d)
