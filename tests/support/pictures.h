// Image files for tests that run speedlab on them.
#ifndef SL_TESTS_PICTURES_H
#define SL_TESTS_PICTURES_H

// Skips the test in a build without GraphicsMagick.
void need_images(void);

// A plain PGM (1 channel) or PPM (3) of seeded noise.
void write_noise(const char *path, int width, int height, int channels);

#endif
