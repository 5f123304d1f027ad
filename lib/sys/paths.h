/* Where the product keeps things. Each call returns a new string. */
#pragma once

/* A file that ships with the product, by its path in the checkout, such as "bin/merge" or
 * "lib/toolchain/versions". An installation has the same layout. */
char *product_path(const char *relative);

/* A file or folder of lib/data, unless the folder AUDITAI_DATA has one of that name. */
char *data_path(const char *relative);

/* Under AUDITAI_TOOLS; "" gives the folder itself. */
char *tools_path(const char *relative);

/* Under AUDITAI_CACHE; "" gives the folder itself. */
char *cache_path(const char *relative);
