//! Finds skills and rules outside the roots, and plans the `roots` that bring them in.
