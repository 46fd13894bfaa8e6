/* Choosing the device, and its flags, limits and preferences. */
#ifndef WG_CUDART_SETTINGS_H
#define WG_CUDART_SETTINGS_H

void wg_settings_reset(void);

#endif
