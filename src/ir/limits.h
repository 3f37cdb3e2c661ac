// How far WGSL may go, read or written. The specification promises less, and lets each implementation go further.
// These are as far as Dawn goes.
#ifndef IR_LIMITS_H
#define IR_LIMITS_H

enum {
    WGSL_MOST_PARAMETERS = 255,
    WGSL_MOST_MEMBERS = 16383,
    WGSL_MOST_SELECTORS = 16383,   // of a switch, with its default
    WGSL_MOST_CONSTRUCTED = 32767, // elements in an array's constructor
    WGSL_LONGEST_ARRAY = 65535,    // in any variable but a storage buffer
    WGSL_LARGEST_VALUE = 65536,    // bytes of a constant, or of a private or local variable
};

#endif
