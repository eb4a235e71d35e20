"""Every kind of building, declared as data over a few behaviours."""
