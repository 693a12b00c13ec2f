"""The two models of Li (2024). They read forward and do not rhyme, so they are measured and not offered as writers."""
