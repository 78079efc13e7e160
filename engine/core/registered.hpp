// Naming an entry of a list that another file defines, so that registering it takes one line and no header.
#pragma once

/// Declares `Type function()`, in the enclosing namespace, and calls it.
// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are a type and a name
#define CELLGLASS_REGISTERED(Type, function) \
  [] {                                       \
    extern Type function();                  \
    return function();                       \
  }()
// NOLINTEND(bugprone-macro-parentheses)
