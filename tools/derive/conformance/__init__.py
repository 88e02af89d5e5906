"""This package checks that what one vendor's headers let a program do compiles after conversion, or is reported."""
